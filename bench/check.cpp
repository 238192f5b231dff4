// A checker in testlib's convention, which reads all three of its files.
#include <fstream>
#include <string>

int main(int, char** argv) {
    std::ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    int h = 0, w = 0, given = -2, best = 0;
    input >> h >> w;
    output >> given;
    answer >> best;
    return given == best && given < h * w ? 0 : 1;
}
