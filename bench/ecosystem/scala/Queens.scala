object Queens extends App {
  def placements(size: Int, rows: Int): Seq[List[Int]] =
    if (rows == 0) Seq(Nil)
    else for {
      placed <- placements(size, rows - 1)
      column <- 0 until size
      if placed.zipWithIndex.forall { case (other, row) => other != column && (other - column).abs != row + 1 }
    } yield column :: placed

  println((4 to 9).map(size => size -> placements(size, size).size))
}
