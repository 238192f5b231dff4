#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto& value : a) cin >> value;

    long long best = a[0], ending_here = 0;
    for (auto value : a) {
        ending_here = max(value, ending_here + value);
        best = max(best, ending_here);
    }
    cout << best << '\n';
}
