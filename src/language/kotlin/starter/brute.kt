// Tries every run: slow, but plainly right.
fun main() {
    val n = readln().trim().toInt()
    val a = readln().trim().split(" ").map { it.toLong() }

    println((0 until n).maxOf { first -> (first + 1..n).maxOf { end -> a.subList(first, end).sum() } })
}
