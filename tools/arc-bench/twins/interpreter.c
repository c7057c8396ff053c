// A result says whether its box is the caller's to free. Scopes are on the stack, since none outlives its call.
#include <stdio.h>
#include <stdlib.h>

typedef struct { long *box; int isOwned; } Result;
typedef struct Scope { long *bound; const struct Scope *outer; } Scope;
typedef struct Expression { long kind, depth, *literal; struct Expression *a, *b, *c; } Expression;

static Result box(long value) {
  long *box = malloc(sizeof *box);
  *box = value;
  return (Result){box, 1};
}

static long unbox(Result result) {
  long value = *result.box;
  if (result.isOwned) free(result.box);
  return value;
}

static Expression *make(Expression contents) {
  Expression *e = malloc(sizeof *e);
  *e = contents;
  return e;
}

static void dispose(Expression *e) {
  if (e) free(e->literal), dispose(e->a), dispose(e->b), dispose(e->c), free(e);
}

static Expression *literal(long value) { return make((Expression){0, 0, box(value).box}); }
static Expression *variable(long depth) { return make((Expression){1, depth}); }
static Expression *form(long kind, Expression *a, Expression *b, Expression *c) {
  return make((Expression){kind, 0, 0, a, b, c});
}

static long *lookUp(const Scope *scope, long depth) { return depth == 0 ? scope->bound : lookUp(scope->outer, depth - 1); }

static Result evaluate(const Expression *e, const Scope *scope, const Expression *body) {
  if (e->kind == 0) return (Result){e->literal, 0};
  if (e->kind == 1) return (Result){lookUp(scope, e->depth), 0};
  Result first = evaluate(e->a, scope, body);
  if (e->kind == 2) return box(unbox(first) + unbox(evaluate(e->b, scope, body)));
  if (e->kind == 3) return box(unbox(first) < unbox(evaluate(e->b, scope, body)));
  if (e->kind == 4) return evaluate(unbox(first) ? e->b : e->c, scope, body);
  Scope inner = {first.box, e->kind == 5 ? scope : 0};
  Result result = evaluate(e->kind == 5 ? e->b : body, &inner, body);
  if (result.box == first.box) return first;
  unbox(first);
  return result;
}

static Expression *recur(long depth, long step) { return form(6, form(2, variable(depth), literal(step), 0), 0, 0); }

int main(void) {
  Expression *otherwise = form(5, recur(0, -1), form(2, variable(0), recur(1, -2), 0), 0);
  Expression *body = form(4, form(3, variable(0), literal(2), 0), variable(0), otherwise);
  long total = 0;
  for (long round = 0; round < SIZE; round++) {
    Expression *call = form(6, literal(15 + round % 2), 0, 0);
    total += unbox(evaluate(call, 0, body));
    dispose(call);
  }
  printf("%ld\n", total);
  dispose(body);
}
