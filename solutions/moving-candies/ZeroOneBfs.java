import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;

/** 0-1 BFS over (cell, path length): a candy is free to step on, and an empty cell costs a move. */
public class ZeroOneBfs {
    private static final int[] STEP = {0, 1, 0, -1, 0};

    static int fewestMoves(String[] rows) {
        int h = rows.length;
        int w = rows[0].length();
        int candies = h * w - String.join("", rows).replace("#", "").length();
        boolean[][][] seen = new boolean[h][w][candies + 2];
        ArrayDeque<int[]> paths = new ArrayDeque<>();
        paths.add(new int[] {0, 0, 1, rows[0].charAt(0) == '.' ? 1 : 0});
        while (!paths.isEmpty()) {
            int[] path = paths.poll();
            int length = path[2];
            int moves = path[3];
            if (path[0] == h - 1 && path[1] == w - 1) {
                return moves;
            }
            for (int side = 0; side < 4 && length < candies; side++) {
                int r = path[0] + STEP[side];
                int c = path[1] + STEP[side + 1];
                if (r < 0 || r >= h || c < 0 || c >= w || seen[r][c][length + 1]) {
                    continue;
                }
                // The cost is the cell's own, so the first path to arrive is the cheapest.
                seen[r][c][length + 1] = true;
                if (rows[r].charAt(c) == '#') {
                    paths.addFirst(new int[] {r, c, length + 1, moves});
                } else {
                    paths.addLast(new int[] {r, c, length + 1, moves + 1});
                }
            }
        }
        return -1;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] rows = new String[Integer.parseInt(in.readLine().split(" ")[0])];
        for (int r = 0; r < rows.length; r++) {
            rows[r] = in.readLine();
        }
        System.out.println(fewestMoves(rows));
    }
}
