import java.util.Arrays;
import java.util.Scanner;

/** Tries every run: slow, but plainly right. */
public class Brute {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long[] a = new long[in.nextInt()];
        Arrays.setAll(a, i -> in.nextLong());

        long best = a[0];
        for (int first = 0; first < a.length; first++) {
            for (int end = first + 1; end <= a.length; end++) {
                best = Math.max(best, Arrays.stream(a, first, end).sum());
            }
        }
        System.out.println(best);
    }
}
