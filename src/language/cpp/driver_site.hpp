// What LeetCode gives to every C++ solution. Each part is switched on if the solution lacks it.
#ifdef DISSENT_HEADERS
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>
#include <iomanip>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <unordered_set>
#endif

#ifdef DISSENT_LIST_NODE
struct ListNode {
    int val;
    ListNode* next;
    ListNode(int value = 0, ListNode* rest = nullptr) : val(value), next(rest) {}
};
#endif

#ifdef DISSENT_TREE_NODE
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int value = 0, TreeNode* on_left = nullptr, TreeNode* on_right = nullptr)
        : val(value), left(on_left), right(on_right) {}
};
#endif

// A lambda that names itself as `this` is passed to itself where the compiler lacks that.
#ifdef __cpp_explicit_this_parameter
#define DISSENT_THIS this
#define DISSENT_SELF(...)
#else
#define DISSENT_THIS
#define DISSENT_SELF(...) __VA_ARGS__
#endif
