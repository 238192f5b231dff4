// Tries every run: slow, but plainly right.
#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> a(n);
    for (auto& value : a) std::cin >> value;

    long long best = a[0];
    for (int first = 0; first < n; first++)
        for (int end = first + 1; end <= n; end++)
            best = std::max(best, std::accumulate(a.begin() + first, a.begin() + end, 0LL));
    std::cout << best << '\n';
}
