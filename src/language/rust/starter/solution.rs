fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i64> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();

    let (mut best, mut ending_here) = (a[0], 0);
    for value in a {
        ending_here = value.max(ending_here + value);
        best = best.max(ending_here);
    }
    println!("{best}");
}
