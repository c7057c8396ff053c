#include <cstdio>
#include <memory>

using std::make_shared;
using Box = std::shared_ptr<long>;
struct Scope { Box bound; std::shared_ptr<Scope> outer; };
struct Expression;
using Ref = std::shared_ptr<Expression>;
struct Expression { long kind, depth; Box literal; Ref a, b, c; };

static Box box(long value) { return make_shared<long>(value); }
static Ref literal(long value) { return make_shared<Expression>(0, 0, box(value)); }
static Ref variable(long depth) { return make_shared<Expression>(1, depth); }
static Ref form(long kind, Ref a, Ref b = {}, Ref c = {}) { return make_shared<Expression>(kind, 0, nullptr, a, b, c); }

static Box lookUp(const std::shared_ptr<Scope> &scope, long depth) {
  return depth == 0 ? scope->bound : lookUp(scope->outer, depth - 1);
}

static Box evaluate(const Ref &e, const std::shared_ptr<Scope> &scope, const Ref &body) {
  if (e->kind == 0) return e->literal;
  if (e->kind == 1) return lookUp(scope, e->depth);
  Box first = evaluate(e->a, scope, body);
  if (e->kind == 2) return box(*first + *evaluate(e->b, scope, body));
  if (e->kind == 3) return box(*first < *evaluate(e->b, scope, body));
  if (e->kind == 4) return evaluate(*first ? e->b : e->c, scope, body);
  if (e->kind == 5) return evaluate(e->b, make_shared<Scope>(std::move(first), scope), body);
  return evaluate(body, make_shared<Scope>(std::move(first), nullptr), body);
}

static Ref recur(long depth, long step) { return form(6, form(2, variable(depth), literal(step))); }

int main() {
  Ref otherwise = form(5, recur(0, -1), form(2, variable(0), recur(1, -2)));
  Ref body = form(4, form(3, variable(0), literal(2)), variable(0), otherwise);
  long total = 0;
  for (long round = 0; round < SIZE; round++) total += *evaluate(form(6, literal(15 + round % 2)), nullptr, body);
  printf("%ld\n", total);
}
