// flags: -XX:+UseParallelGC -Xmx200m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Memory pools and collectors under the names that tools know, with their notifications. */
public class MemoryBeans {
    static final String OLD = "PS Old Gen";
    static Object kept;

    public static void main(String[] args) throws Exception {
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
        pools.stream().filter(pool -> pool.getType() == MemoryType.HEAP || pool.getName().equals("Metaspace"))
            .map(pool -> pool.getName() + " " + Arrays.stream(pool.getMemoryManagerNames()).sorted().toList() + " "
                + pool.isUsageThresholdSupported() + " " + pool.isCollectionUsageThresholdSupported() + " "
                + (pool.getPeakUsage().getUsed() >= 0) + " " + (pool.getCollectionUsage() != null))
            .sorted().forEach(System.out::println);
        MemoryPoolMXBean old = pools.stream().filter(pool -> pool.getName().equals(OLD)).findAny().get();
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        collectors.forEach(each -> System.out.println(each.getName() + " " + Arrays.toString(each.getMemoryPoolNames())));

        GarbageCollectorMXBean full = collectors.stream().filter(each -> each.getName().equals("PS MarkSweep")).findAny().get();
        BlockingQueue<String> notices = new LinkedBlockingQueue<>();
        ((NotificationEmitter) full).addNotificationListener((notice, unused) -> {
            var info = GarbageCollectionNotificationInfo.from((CompositeData) notice.getUserData());
            if (info.getGcCause().equals("System.gc()")) {
                notices.add(info.getGcName() + ", " + info.getGcAction() + ", " + (info.getGcInfo().getId() > 0));
            }
        }, null, null);
        BlockingQueue<String> alarms = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((notice, unused) ->
            alarms.add(notice.getType() + " " + MemoryNotificationInfo.from((CompositeData) notice.getUserData()).getPoolName()), null, null);
        old.setCollectionUsageThreshold(15_000_000);
        old.setUsageThreshold(15_000_000);

        kept = new byte[20_000_000];
        long count = full.getCollectionCount();
        System.gc();
        System.out.println(notices.take());
        java.util.Set<String> kinds = new java.util.TreeSet<>();
        while (kinds.size() < 2) {
            kinds.add(alarms.take());
        }
        System.out.println(kinds + " " + old.isUsageThresholdExceeded());
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println((full.getCollectionCount() > count) + " " + heap.getUsed() / 20_000_000 + " " + (heap.getMax() > 150_000_000) + " "
            + (ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 100_000));

        kept = null;
        System.gc();
        GcInfo info = full.getLastGcInfo();
        System.out.println(info.getMemoryUsageAfterGc().get(OLD).getUsed() / 20_000_000 + " " + (info.getDuration() >= 0) + " "
            + old.getCollectionUsage().getUsed() / 20_000_000 + " " + old.getPeakUsage().getUsed() / 20_000_000);
        old.resetPeakUsage();
        System.out.println(old.getPeakUsage().getUsed() / 20_000_000);
    }
}
