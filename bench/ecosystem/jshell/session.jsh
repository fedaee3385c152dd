record Point(int x, int y) {}
int distance(Point point) { return Math.abs(point.x()) + Math.abs(point.y()); }
var points = IntStream.range(-5, 5).mapToObj(i -> new Point(i, i * i)).toList();
System.out.println(points.stream().mapToInt(point -> distance(point)).sum());
int distance(Point point) { return Math.max(Math.abs(point.x()), Math.abs(point.y())); }
System.out.println(points.stream().mapToInt(point -> distance(point)).sum());
/exit
