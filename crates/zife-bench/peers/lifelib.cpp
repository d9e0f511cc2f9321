// Runs an RLE file on lifelib's tiles, which its Python package does not offer.
//
// Usage: lifelib-RULE FILE GENERATIONS. It prints the processor seconds spent advancing, and the
// population. PLANES is defined for the rules that lifelib's fastest tiles cannot run.

#include <cstdio>
#include <ctime>
#include <fstream>
#include <string>

#include "upattern.h"

#if defined(PLANES)
using Universe = apg::upattern<apg::UTile<PLANES, PLANES>, 16>;
#elif defined(__AVX512F__)
using Universe = apg::upattern<apg::VTile44, 28, 44>;
#else
using Universe = apg::upattern<apg::VTile28, 28, 28>;
#endif

int main(int count, char **arguments) {
    if (count != 3) return 2;
    std::ifstream file(arguments[1]);
    std::string line, cells;
    while (std::getline(file, line)) {
        if (line[0] != '#' && line[0] != 'x') cells += line;
    }
    Universe universe;
    universe.insertPattern(cells);
    std::clock_t start = std::clock();
    universe.advance(0, 0, std::stoull(arguments[2]));
    double seconds = double(std::clock() - start) / CLOCKS_PER_SEC;
    std::printf("%f %d\n", seconds, universe.totalPopulation());
}
