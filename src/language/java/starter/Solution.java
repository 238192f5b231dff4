import java.util.Scanner;

public class Solution {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        long best = Long.MIN_VALUE;
        long endingHere = 0;
        for (int left = in.nextInt(); left > 0; left--) {
            long value = in.nextLong();
            endingHere = Math.max(value, endingHere + value);
            best = Math.max(best, endingHere);
        }
        System.out.println(best);
    }
}
