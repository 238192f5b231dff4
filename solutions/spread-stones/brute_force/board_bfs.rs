//! Breadth-first search over whole boards. Moves can be undone, so one search from the goal
//! answers every board. It runs before the input is read, where a fast lane does it only once.

use std::collections::VecDeque;
use std::io;

type Board = [u8; 9];

const UNSEEN: u8 = u8::MAX;

/// Stars and bars: a 0 bit for each stone and a 1 bit to end each cell, 18 bits in all.
fn key(board: &[u8]) -> usize {
    board.iter().fold(0, |key, stones| key << (stones + 1) | 1)
}

fn moves_by_key() -> Vec<u8> {
    let sides: Vec<(usize, usize)> = (0..9usize)
        .flat_map(|from| (0..9).map(move |to| (from, to)))
        .filter(|(from, to)| (from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3) == 1)
        .collect();
    let goal: Board = [1; 9];
    let mut moves = vec![UNSEEN; 1 << 18];
    moves[key(&goal)] = 0;
    let mut queue = VecDeque::from([(goal, 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        for &(from, to) in sides.iter().filter(|&&(from, _)| board[from] > 0) {
            let mut next = board;
            next[from] -= 1;
            next[to] += 1;
            let known = &mut moves[key(&next)];
            if *known == UNSEEN {
                *known = distance + 1;
                queue.push_back((next, distance + 1));
            }
        }
    }
    moves
}

fn main() {
    let moves = moves_by_key();
    let input = io::read_to_string(io::stdin()).unwrap();
    let board: Vec<u8> = input.split_whitespace().map(|n| n.parse().unwrap()).collect();
    println!("{}", moves[key(&board)]);
}
