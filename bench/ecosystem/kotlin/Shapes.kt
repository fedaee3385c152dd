sealed class Shape
data class Square(val side: Int) : Shape()
data class Strip(val length: Int, val width: Int) : Shape()

fun area(shape: Shape) = when (shape) {
    is Square -> shape.side * shape.side
    is Strip -> shape.length * shape.width
}

fun main() {
    val shapes = generateSequence(1) { it + 1 }.map { if (it % 3 == 0) Square(it) else Strip(it, it % 7) }.take(500)
    println(shapes.groupBy { it.javaClass.simpleName }.mapValues { (_, group) -> group.sumBy(::area) })
}
