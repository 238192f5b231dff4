import java.util.PriorityQueue;

/** Pramp style. A*, guided by the Manhattan distance to the target. */
public class AStar {
    private static final int[] STEP = {0, 1, 0, -1, 0};

    private record Visit(int row, int column, int steps, int bound) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) {
            return Integer.compare(bound, other.bound);
        }
    }

    static int shortestCellPath(int[][] grid, int sr, int sc, int tr, int tc) {
        PriorityQueue<Visit> visits = new PriorityQueue<>();
        visits.add(new Visit(sr, sc, 0, 0));
        while (!visits.isEmpty()) {
            Visit visit = visits.poll();
            if (visit.row == tr && visit.column == tc) {
                return visit.steps;
            }
            if (grid[visit.row][visit.column] == 0) {
                continue;
            }
            grid[visit.row][visit.column] = 0;
            for (int side = 0; side < 4; side++) {
                int r = visit.row + STEP[side];
                int c = visit.column + STEP[side + 1];
                if (r >= 0 && r < grid.length && c >= 0 && c < grid[r].length && grid[r][c] == 1) {
                    int steps = visit.steps + 1;
                    visits.add(new Visit(r, c, steps, steps + Math.abs(tr - r) + Math.abs(tc - c)));
                }
            }
        }
        return -1;
    }
}
