// modes: mixed
// tamp-flags: -Xbatch -XX:CompileThreshold=20 -XX:BackEdgeThreshold=1000
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.*;
import java.nio.charset.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/**
 * Calls the library's bulk operations with every length and start up to the two arguments. Where one odd element decides
 * the result, it is tried at each place, and just outside the range. Results include what lies around the target.
 */
public class IntrinsicSweep {
    static int lengths = 36, starts = 2, size;
    static byte[] noise;

    interface Operation {
        long run(int start, int length) throws Exception;
    }

    interface Search {
        long run(int start, int length, int place) throws Exception;
    }

    /** The first round gets the code compiled, with all its branches. */
    static void sweep(String name, Operation operation) throws Exception {
        long sum = 0;
        for (int round = 0; round < 2; round++) {
            for (int start = 0; start < (round == 0 ? 1 : starts); start++) {
                for (int length = 0; length <= lengths; length++) {
                    sum = sum * 1_000_003 + operation.run(start, length);
                }
            }
        }
        System.out.println(name + " " + Long.toHexString(sum));
    }

    /** `place` is relative to the start, which is at least 1. */
    static void search(String name, Search search) throws Exception {
        sweep(name, (start, length) -> {
            long sum = 0;
            for (int place = -1; place <= length; place++) {
                sum = sum * 31 + search.run(start + 1, length, place);
            }
            return sum;
        });
    }

    static char[] letters(int at, char odd) {
        char[] chars = new char[size];
        for (int i = 0; i < size; i++) {
            chars[i] = (char) ('a' + i * 7 % 23);
        }
        chars[at] = odd;
        return chars;
    }

    static long hash(Object array) {
        return Arrays.deepHashCode(new Object[] {array});
    }

    static void strings(char odd) throws Exception {
        String kind = " " + Integer.toHexString(odd);
        String plain = new String(letters(0, 'a')), wide = plain.replace('c', '\u4e63');
        search("from chars" + kind, (start, length, place) -> new String(letters(start + place, odd), start, length).hashCode());
        search("compare" + kind, (start, length, place) -> {
            String a = plain.substring(start, start + length), b = new String(letters(start + place, odd), start, length);
            String c = wide.substring(start, start + length), d = b.replace('c', '\u4e63'), longer = b + 'x';
            return Objects.hash(a.equals(b), a.compareTo(b), b.compareTo(a), c.equals(d), c.compareTo(d), a.compareTo(d),
                                d.compareTo(a), a.compareTo(longer), longer.startsWith(a), plain.regionMatches(start, b, 0, length));
        });
        search("find" + kind, (start, length, place) -> {
            String text = new String(letters(start + place, odd), 0, start + length);
            String part = text.substring(Math.min(start + place, text.length()), Math.min(start + place + 1 + length % 19, text.length()));
            return Objects.hash(text.indexOf(odd, start), text.indexOf(odd ^ 0x100, start), text.lastIndexOf(odd),
                                text.indexOf(part, start), text.indexOf(part + "!"), (text + '\u4e63').indexOf(part, start));
        });
        for (Charset charset : List.of(StandardCharsets.US_ASCII, StandardCharsets.ISO_8859_1, StandardCharsets.UTF_8)) {
            CharsetEncoder encoder = charset.newEncoder();
            CharsetDecoder decoder = charset.newDecoder();
            search(charset + kind, (start, length, place) -> {
                char[] chars = letters(start + place, odd);
                ByteBuffer encoded = ByteBuffer.allocate(size + 4).position(length % 5);
                encoder.reset().encode(CharBuffer.wrap(chars, start, length), encoded, true);
                byte[] bytes = new String(chars).getBytes(charset);
                CharBuffer decoded = CharBuffer.allocate(size).position(length % 5);
                decoder.reset().decode(ByteBuffer.wrap(bytes, start, length), decoded, true);
                return Objects.hash(hash(encoded.array()), hash(decoded.array()), new String(bytes, start, length, charset));
            });
        }
        String text = plain.replace('d', odd);
        sweep("copy out" + kind, (start, length) -> {
            char[] chars = letters(0, 'a');
            text.getChars(start, start + length, chars, length % 7);
            StringBuilder builder = new StringBuilder(text.substring(0, start)).append('\u4e63').append(text.substring(start, start + length));
            return Objects.hash(hash(chars), builder.substring(start + 1), builder.append(chars, start, length).toString());
        });
    }

    static Object numbered(Class<?> type, int length) {
        ByteBuffer source = ByteBuffer.wrap(noise);
        Object array = Array.newInstance(type, length);
        switch (type.getName()) {
            case "byte" -> source.get((byte[]) array);
            case "char" -> source.asCharBuffer().get((char[]) array);
            case "short" -> source.order(ByteOrder.LITTLE_ENDIAN).asShortBuffer().get((short[]) array);
            case "int" -> source.asIntBuffer().get((int[]) array);
            case "long" -> source.asLongBuffer().get((long[]) array);
            default -> Arrays.setAll((Object[]) array, i -> i);
        }
        return array;
    }

    static void arrays() throws Exception {
        byte[] bytes = (byte[]) numbered(byte.class, size);
        char[] chars = (char[]) numbered(char.class, size);
        short[] shorts = (short[]) numbered(short.class, size);
        int[] ints = (int[]) numbered(int.class, size);
        long[] longs = (long[]) numbered(long.class, size);
        Object[] objects = (Object[]) numbered(Integer.class, size);
        // Each call of arraycopy is apart, so that the compiler knows the type.
        search("arraycopy", (start, length, place) -> {
            int to = (place + 1) % (2 * starts + 2);
            var b = bytes.clone();
            var c = chars.clone();
            var i = ints.clone();
            var l = longs.clone();
            var o = objects.clone();
            System.arraycopy(b, start, b, to, length);
            System.arraycopy(c, start, c, to, length);
            System.arraycopy(i, start, i, to, length);
            System.arraycopy(l, start, l, to, length);
            System.arraycopy(o, start, o, to, length);
            return hash(new Object[] {b, c, i, l, o});
        });
        sweep("copies", (start, length) -> hash(new Object[] {
            Arrays.copyOfRange(bytes, start, start + length).clone(), Arrays.copyOfRange(shorts, start, start + length).clone(),
            Arrays.copyOf(Arrays.copyOf(ints, start), length), Arrays.copyOf(longs, length).clone(),
            Arrays.copyOfRange(objects, start, start + length, Number[].class), numbered(char.class, length), numbered(long.class, length)}));
        sweep("fill", (start, length) -> {
            Object[] all = {bytes.clone(), chars.clone(), ints.clone(), longs.clone(), objects.clone()};
            Arrays.fill((byte[]) all[0], start, start + length, (byte) -length);
            Arrays.fill((char[]) all[1], start, start + length, (char) -length);
            Arrays.fill((int[]) all[2], start, start + length, -length);
            Arrays.fill((long[]) all[3], start, start + length, -length);
            Arrays.fill((Object[]) all[4], start, start + length, length);
            return hash(all);
        });
        ByteBuffer direct = ByteBuffer.allocateDirect(size).put(0, bytes);
        search("mismatch", (start, length, place) -> {
            var b = bytes.clone();
            var c = chars.clone();
            var i = ints.clone();
            var l = longs.clone();
            int at = start + place, end = start + length;
            b[at] ^= 1 << length % 8;
            c[at] ^= 1 << length % 16;
            i[at] ^= 1 << length;
            l[at] ^= 1L << length;
            return Objects.hash(Arrays.mismatch(b, start, end, bytes, start, end), Arrays.compare(c, start, end, chars, start, end),
                                Arrays.mismatch(i, start, end, ints, start, end), Arrays.compare(l, start, end, longs, start, end),
                                Arrays.equals(Arrays.copyOfRange(b, start, end), Arrays.copyOfRange(bytes, start, end)),
                                Arrays.equals(Arrays.copyOfRange(c, start, end), Arrays.copyOfRange(chars, start, end)),
                                direct.slice(start, length).mismatch(ByteBuffer.wrap(b, start, length)));
        });
    }

    static long cipher(Cipher cipher, int mode, java.security.spec.AlgorithmParameterSpec parameters, int start, int length) throws Exception {
        byte[] target = new byte[size + 32];
        cipher.init(mode, new SecretKeySpec(noise, start + length, 16 + length % 3 * 8, "AES"), parameters);
        cipher.doFinal(noise, start, length, target, length % 17);
        return hash(target);
    }

    static void numbers() throws Exception {
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            ByteBuffer direct = ByteBuffer.allocateDirect(size).put(0, noise, 0, size);
            sweep(sum.getClass().getName(), (start, length) -> {
                sum.update(noise, start, length);
                sum.update(direct.slice(start, length));
                return sum.getValue();
            });
            byte[] largest = new byte[100 * size];
            Arrays.fill(largest, (byte) -1);
            sweep("  long runs", (start, length) -> {
                sum.update(largest, start, 97 * length);
                return sum.getValue();
            });
        }
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            sweep(name, (start, length) -> {
                digest.update(noise, start, length);
                return hash(digest.digest());
            });
        }
        for (String mode : List.of("ECB", "CBC", "CTR", "GCM")) {
            Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
            sweep(mode, (start, length) -> {
                IvParameterSpec vector = mode.equals("ECB") ? null : new IvParameterSpec(noise, length, 16);
                return switch (mode) {
                    case "GCM" -> cipher(cipher, Cipher.ENCRYPT_MODE, new GCMParameterSpec(128, noise, length, 12), start, length);
                    case "CTR" -> cipher(cipher, Cipher.ENCRYPT_MODE, vector, start, length);
                    default -> cipher(cipher, 1 + length / 4 % 2, vector, start, length & -16);
                };
            });
        }
        sweep("Base64", (start, length) -> {
            ByteBuffer encoded = Base64.getEncoder().encode(ByteBuffer.wrap(noise, start, length));
            return hash(encoded.array()) * 31 + Base64.getDecoder().decode(encoded).hashCode();
        });
        sweep("StrictMath", (start, length) -> {
            double x = Math.scalb((double) noise[length], start - 7), y = length % 9 == 0 ? x / 0 : noise[start] / 16.0;
            return Objects.hash(StrictMath.sin(x), StrictMath.cos(y), StrictMath.tan(x), StrictMath.log(x), StrictMath.log10(y), StrictMath.exp(y),
                                StrictMath.pow(x, y), StrictMath.atan2(x, y), StrictMath.asin(y), StrictMath.sinh(y), StrictMath.log1p(x));
        });
        sweep("BigInteger", (start, length) -> {
            BigInteger x = new BigInteger(1, noise, start, length), y = new BigInteger(1, noise, length, 4 * start + 1);
            BigInteger ones = BigInteger.ONE.shiftLeft(8 * length + 8).subtract(BigInteger.ONE);
            return Objects.hash(x.multiply(y), x.multiply(x), ones.multiply(ones), ones.multiply(x), x.shiftLeft(start + 1), x.shiftRight(start + 1),
                                y.modPow(BigInteger.valueOf(19), x.setBit(0)), x.modPow(BigInteger.TEN, ones));
        });
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            lengths = Integer.parseInt(args[0]);
            starts = Integer.parseInt(args[1]);
        }
        size = lengths + 2 * starts + 8;
        noise = new byte[8 * size];
        new Random(1).nextBytes(noise);
        for (char odd : "Z\u00e9\u0161".toCharArray()) {
            strings(odd);
        }
        arrays();
        numbers();
    }
}
