import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

// Ciphers, digests and checksums, over all short lengths and at changing alignments.
// modes: mixed deopt
// tamp-flags: -Xbatch -XX:CompileThreshold=20
public class Cryptography {
    static final byte[] DATA = new byte[700], LONG_DATA = new byte[40_000];

    interface Function {
        byte[] apply(int start, int length) throws Exception;
    }

    static void show(String name, Function function) throws Exception {
        long sum = 0;
        for (int length = 0; length < 600; length++) {
            for (byte b : function.apply(length % 17, length)) {
                sum = sum * 1_000_003 + b;
            }
        }
        System.out.println(name + " " + HexFormat.of().toHexDigits(sum));
    }

    static SecretKeySpec key(int length) {
        return new SecretKeySpec(DATA, length, 16 + length % 3 * 8, "AES");
    }

    public static void main(String[] args) throws Exception {
        new Random(2).nextBytes(LONG_DATA);
        java.util.Arrays.fill(LONG_DATA, 3000, 36_000, (byte) -1);
        new Random(1).nextBytes(DATA);
        for (String name : new String[] {"SHA-1", "SHA-224", "SHA-256"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            show(name, (start, length) -> {
                digest.update(DATA, start, length);
                return digest.digest();
            });
        }
        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new java.util.zip.Adler32()}) {
            show(checksum.getClass().getSimpleName(), (start, length) -> {
                checksum.update(DATA, start, length);
                checksum.update(LONG_DATA, start, length * length / 9);
                checksum.update(length);
                return Long.toString(checksum.getValue()).getBytes();
            });
        }
        Cipher blocks = Cipher.getInstance("AES/ECB/NoPadding");
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            show("ECB " + mode, (start, length) -> {
                blocks.init(mode, key(length));
                return blocks.doFinal(DATA, start, length % 64 / 16 * 16);
            });
        }
        show("Base64", (start, length) -> {
            boolean isForUrls = length % 2 == 0;
            byte[] plain = java.util.Arrays.copyOfRange(DATA, start, start + length);
            byte[] text = (isForUrls ? Base64.getUrlEncoder() : length % 5 == 0 ? Base64.getMimeEncoder() : Base64.getEncoder()).encode(plain);
            if (length % 7 < 3 && length > 0) text[length] = (byte) (length / 2);
            try {
                byte[] back = (isForUrls ? Base64.getUrlDecoder() : length % 5 == 0 ? Base64.getMimeDecoder() : Base64.getDecoder()).decode(text);
                return (new String(text, "ISO-8859-1") + HexFormat.of().formatHex(back)).getBytes("ISO-8859-1");
            } catch (IllegalArgumentException e) {
                return e.getMessage().getBytes();
            }
        });
        Cipher chained = Cipher.getInstance("AES/CBC/NoPadding");
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            show("CBC " + mode, (start, length) -> {
                chained.init(mode, key(length), new IvParameterSpec(DATA, length, 16));
                chained.update(DATA, 0, start / 8 * 16);
                byte[] out = DATA.clone();
                chained.doFinal(length % 2 == 0 ? DATA : out, start, length / 16 * 16, out, length % 40);
                return out;
            });
        }
        Cipher counter = Cipher.getInstance("AES/CTR/NoPadding");
        show("CTR", (start, length) -> {
            byte[] aboutToCarry = new byte[16];
            java.util.Arrays.fill(aboutToCarry, length % 16, 16, (byte) -1);
            aboutToCarry[15] = (byte) -start;
            counter.init(Cipher.ENCRYPT_MODE, key(length), new IvParameterSpec(aboutToCarry));
            counter.update(DATA, 0, start);
            return counter.doFinal(DATA, start, length);
        });
        Cipher galois = Cipher.getInstance("AES/GCM/NoPadding");
        show("GCM", (start, length) -> {
            galois.init(Cipher.ENCRYPT_MODE, key(length), new GCMParameterSpec(128, DATA, length, 12));
            galois.updateAAD(DATA, 0, start);
            return galois.doFinal(DATA, start, length);
        });
    }
}
