// The C++ ABI: vtables, virtual bases, RTTI, unwinding, member pointers, static constructors and iostreams.
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "rounds.h"

struct Noisy {
  std::string name;
  explicit Noisy(std::string name) : name(std::move(name)) { std::cout << "enter " << this->name << '\n'; }
  ~Noisy() { std::cout << "leave " << name << '\n'; }
};
static Noisy program("program");

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Named : virtual Shape {
  virtual std::string name() const { return "something"; }
};
struct Square : virtual Shape {
  double side = 1.5;
  double area() const override { return side * side; }
};
struct Tile final : Named, Square {
  std::string name() const override { return "tile"; }
};

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

static int descend(int depth) {
  Noisy frame("depth " + std::to_string(depth));
  if (depth == 0) throw Failure("bottom");
  try {
    return descend(depth - 1);
  } catch (const std::logic_error &) {
    return -1;
  } catch (...) {
    std::cout << "passing through\n";
    throw;
  }
}

// Passed in memory and read back through a byte offset, so the field must stay where clang 14 put it.
struct Wide {
  char tag;
  __int128 value;
  long double real;
};

__attribute__((noinline)) static Wide squared(Wide wide) {
  return {char(wide.tag + 1), wide.value * wide.value, wide.real * wide.real};
}

static double survey(unsigned random) {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 0; i < 1000; i++) {
    std::unique_ptr<Square> square = i % 3 ? std::make_unique<Square>() : std::make_unique<Tile>();
    random = random * 1103515245 + 12345;
    square->side = random >> 24;
    shapes.push_back(std::move(square));
  }
  std::sort(shapes.begin(), shapes.end(), [](const auto &a, const auto &b) { return a->area() < b->area(); });
  std::map<int, double> areas;
  std::function<int(double)> bucket = [](double area) { return int(area) % 61; };
  for (const auto &shape : shapes) areas[bucket(shape->area())] += shape->area();
  return areas.begin()->second + shapes[shapes.size() / 2]->area();
}

int main(int argc, char **argv) {
  std::vector<std::shared_ptr<Shape>> shapes{std::make_shared<Square>(), std::make_shared<Tile>()};
  double (Shape::*measure)() const = &Shape::area;
  for (const auto &shape : shapes) {
    const auto *named = dynamic_cast<const Named *>(shape.get());
    std::cout << (named ? named->name() : "unnamed") << ' ' << std::fixed << std::setprecision(3)
              << (*shape.*measure)() << '\n';
  }

  try {
    descend(2);
  } catch (const std::runtime_error &error) {
    std::cout << "caught " << error.what() << '\n';
  }

  static std::atomic<int> total{0};
  thread_local std::map<std::string, int> counts;
  std::function<void(const std::string &)> count = [](const std::string &word) { total += ++counts[word]; };
  std::istringstream words("to be or not to be");
  for (std::string word; words >> word;) count(word);
  for (const auto &[word, times] : counts) std::cout << std::setw(5) << word << times << '\n';
  int expected = 8;
  std::cout << total.compare_exchange_strong(expected, 100) << ' ' << total << '\n';

  double surveyed = 0;
  for (int round = rounds_of(argc, argv); round > 0; round--) surveyed += survey(round);
  std::cout << "surveyed " << surveyed << '\n';

  Wide wide = squared({'a', 0x123456789abcdef, 1.25L});
  unsigned long long halves[2];
  __builtin_memcpy(halves, reinterpret_cast<char *>(&wide) + offsetof(Wide, value), sizeof halves);
  std::cout << wide.tag << std::hex << ' ' << halves[1] << ' ' << halves[0] << ' ' << wide.real << '\n';
}
