fun main() {
    readln()
    val a = readln().trim().split(" ").map { it.toLong() }

    var best = a[0]
    var endingHere = 0L
    for (value in a) {
        endingHere = maxOf(value, endingHere + value)
        best = maxOf(best, endingHere)
    }
    println(best)
}
