// Maps, filters and folds over immutable lists, and a sieve of primes made of them.
class List { head: int, tail: List? }

fn range(from: int, to: int) -> List? {
  var list: List? = nil;
  for i in from..to { list = List(to - 1 - (i - from), list); }
  return list;
}

fn map(list: List?, f: fn(int) -> int) -> List? {
  if let cell = list { return List(f(cell.head), map(cell.tail, f)); }
  return nil;
}

fn filter(list: List?, keep: fn(int) -> bool) -> List? {
  if let cell = list {
    let rest = filter(cell.tail, keep);
    if keep(cell.head) { return List(cell.head, rest); }
    return rest;
  }
  return nil;
}

fn fold(list: List?, start: int, f: fn(int, int) -> int) -> int {
  var result = start;
  var rest = list;
  while let cell = rest {
    result = f(result, cell.head);
    rest = cell.tail;
  }
  return result;
}

fn sieve(list: List?) -> List? {
  if let cell = list {
    let prime = cell.head;
    return List(prime, sieve(filter(cell.tail, fn(n: int) -> bool { return n % prime != 0; })));
  }
  return nil;
}

fn compose(f: fn(int) -> int, g: fn(int) -> int) -> fn(int) -> int {
  return fn(x: int) -> int { return g(f(x)); };
}

fn main() {
  let add = fn(a: int, b: int) -> int { return a + b; };
  let odd = fn(n: int) -> int { return 2 * n + 1; };
  let square = fn(n: int) -> int { return n * n; };
  print("sum of 100 odd squares:", fold(map(range(0, 100), compose(odd, square)), 0, add));

  let primes = sieve(range(2, 500));
  print("primes under 500:", fold(primes, 0, fn(count: int, n: int) -> int { return count + 1; }));
  print("their sum:", fold(primes, 0, add));
}
