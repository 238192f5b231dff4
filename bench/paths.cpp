// The length of the shortest paths from the first vertex to the last, their number modulo a
// prime, and the fewest and the most edges on one of them.
#include <bits/stdc++.h>
using namespace std;

const int MAX_VERTICES = 100005;
const int MODULUS = 1000000007;
const long long FAR = 1e18;

struct Edge {
    int to, weight;
};

vector<Edge> edges[MAX_VERTICES];
long long length[MAX_VERTICES];
int ways[MAX_VERTICES], fewest[MAX_VERTICES], most[MAX_VERTICES];

void search_from(int start, int n) {
    using Entry = pair<long long, int>;
    priority_queue<Entry, vector<Entry>, greater<Entry>> waiting;
    for (int v = 1; v <= n; v++) length[v] = FAR;
    length[start] = 0;
    ways[start] = 1;
    waiting.push({0, start});
    while (!waiting.empty()) {
        auto [reached, u] = waiting.top();
        waiting.pop();
        if (reached > length[u]) continue;
        for (auto [v, weight] : edges[u]) {
            long long through = reached + weight;
            if (through < length[v]) {
                length[v] = through;
                ways[v] = ways[u];
                fewest[v] = fewest[u] + 1;
                most[v] = most[u] + 1;
                waiting.push({through, v});
            } else if (through == length[v]) {
                ways[v] = (ways[v] + ways[u]) % MODULUS;
                fewest[v] = min(fewest[v], fewest[u] + 1);
                most[v] = max(most[v], most[u] + 1);
            }
        }
    }
}

int main() {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int i = 0; i < m; i++) {
        int u, v, weight;
        if (scanf("%d %d %d", &u, &v, &weight) != 3) return 1;
        edges[u].push_back({v, weight});
    }
    search_from(1, n);
    if (length[n] == FAR) {
        puts("-1");
        return 0;
    }
    cout << length[n] << ' ' << ways[n] << ' ' << fewest[n] << ' ' << most[n] << '\n';
}
