// Tries every run: slow, but plainly right.
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let a: Vec<i64> = input.split_whitespace().skip(1).map(|word| word.parse().unwrap()).collect();

    let runs = (1..=a.len()).flat_map(|length| a.windows(length));
    println!("{}", runs.map(|run| run.iter().sum::<i64>()).max().unwrap());
}
