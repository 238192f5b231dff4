import java.util.Arrays;

/** LeetCode style. Min-cost flow: sends each spare stone along a cheapest augmenting path. */
class Solution {
    private static final int CELLS = 9;

    /** How many stones cross from one cell to its neighbour, less those that cross back. */
    private final int[][] flow = new int[CELLS][CELLS];

    public int minimumMoves(int[][] grid) {
        int moves = 0;
        for (int source = 0; source < CELLS; source++) {
            for (; grid[source / 3][source % 3] > 1; grid[source / 3][source % 3]--) {
                moves += sendStone(grid, source);
            }
        }
        return moves;
    }

    private int sendStone(int[][] grid, int source) {
        int[] cost = new int[CELLS];
        int[] previous = new int[CELLS];
        Arrays.fill(cost, CELLS);
        cost[source] = 0;
        for (int round = 1; round < CELLS; round++) {
            relax(cost, previous);
        }
        int target = -1;
        for (int cell = 0; cell < CELLS; cell++) {
            if (grid[cell / 3][cell % 3] == 0 && (target < 0 || cost[cell] < cost[target])) {
                target = cell;
            }
        }
        grid[target / 3][target % 3] = 1;
        for (int cell = target; cell != source; cell = previous[cell]) {
            flow[previous[cell]][cell]++;
            flow[cell][previous[cell]]--;
        }
        return cost[target];
    }

    /** One round of Bellman-Ford. Going against the flow takes a move back. */
    private void relax(int[] cost, int[] previous) {
        for (int from = 0; from < CELLS; from++) {
            for (int to = 0; to < CELLS; to++) {
                boolean adjacent = Math.abs(from / 3 - to / 3) + Math.abs(from % 3 - to % 3) == 1;
                int through = cost[from] + (flow[from][to] < 0 ? -1 : 1);
                if (adjacent && through < cost[to]) {
                    cost[to] = through;
                    previous[to] = from;
                }
            }
        }
    }
}
