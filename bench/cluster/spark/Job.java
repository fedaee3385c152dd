import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/** A shuffle and a SQL join on the cluster's executors, which must run the same VM as the driver. */
public class Job {
    static String vmName() {
        return System.getProperty("java.vm.name");
    }

    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().getOrCreate();
        JavaSparkContext context = new JavaSparkContext(spark.sparkContext());
        List<Integer> numbers = IntStream.range(0, 200_000).boxed().toList();
        System.out.println(new TreeMap<>(context.parallelize(numbers, 8)
            .mapToPair(number -> new Tuple2<>(Integer.bitCount(number), (long) number)).reduceByKey(Long::sum).collectAsMap()));
        System.out.println(context.parallelize(numbers.subList(0, 8), 8).map(number -> vmName()).collect().stream()
            .allMatch(vmName()::equals) + ", " + (spark.sparkContext().getExecutorMemoryStatus().size() - 1) + " executors");

        spark.sql("create temp view orders as select id, id * 31 % 5000 as customer, id % 97 as amount from range(1000000)");
        spark.sql("create temp view customers as select id, concat('region ', id % 7) as region from range(5000)");
        spark.sql("select region, count(*), sum(amount) from orders join customers on customer = customers.id"
            + " group by region order by region").collectAsList().forEach(System.out::println);
        spark.stop();
    }
}
