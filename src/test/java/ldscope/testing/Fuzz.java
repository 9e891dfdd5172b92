package ldscope.testing;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Seeded mutation of a valid input. Quick by default; {@code -Dfuzz.seconds=600} keeps going. */
public final class Fuzz {
    public interface Subject {
        void accept(byte[] input) throws Exception;
    }

    private Fuzz() {}

    public static void run(List<byte[]> seeds, int quickRounds, Subject subject) {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.getLong("fuzz.seconds", 0));
        int round = 0;
        for (; round < quickRounds || System.nanoTime() - end < 0; round++) {
            Random random = new Random(round * 0x9e3779b97f4a7c15L);
            try {
                subject.accept(mutate(seeds.get(round % seeds.size()), random));
            } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                throw new AssertionError("round " + round, e);
            }
        }
        if (round > quickRounds) {
            System.out.println(round + " rounds");
        }
    }

    private static byte[] mutate(byte[] seed, Random random) {
        byte[] bytes = random.nextInt(20) == 0 ? Arrays.copyOf(seed, 1 + random.nextInt(seed.length)) : seed.clone();
        for (int edits = 1 + random.nextInt(6); edits > 0; edits--) {
            int at = random.nextInt(bytes.length);
            // Most of an ELF file is padding, so aim at what is not.
            for (int tries = 0; tries < 50 && bytes[at] == 0; tries++) {
                at = random.nextInt(bytes.length);
            }
            at = Math.min(bytes.length - 1, at + random.nextInt(4) * random.nextInt(3));
            int length = Math.min(bytes.length - at, 1 << random.nextInt(4));
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 2 ->
                    Arrays.fill(bytes, at, at + length, (byte)
                            List.of(0, 0xff, 0x7f, 0x80).get(random.nextInt(4)).intValue());
                default -> System.arraycopy(bytes, random.nextInt(bytes.length - length + 1), bytes, at, length);
            }
        }
        return bytes;
    }
}
