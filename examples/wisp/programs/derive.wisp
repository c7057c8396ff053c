// Differentiates a formula in x. Formulas are immutable, and share their parts.
// A formula's kind is 0 for a number, 1 for x, 2 for a sum and 3 for a product.
class Formula { kind: int, value: int, left: Formula?, right: Formula? }

fn number(value: int) -> Formula { return Formula(0, value, nil, nil); }
fn is(f: Formula, value: int) -> bool { return f.kind == 0 && f.value == value; }

fn sum(a: Formula, b: Formula) -> Formula {
  if is(a, 0) { return b; }
  if is(b, 0) { return a; }
  return Formula(2, 0, a, b);
}

fn product(a: Formula, b: Formula) -> Formula {
  if is(a, 0) || is(b, 1) { return a; }
  if is(b, 0) || is(a, 1) { return b; }
  return Formula(3, 0, a, b);
}

fn derive(f: Formula) -> Formula {
  if f.kind == 0 { return number(0); }
  if f.kind == 1 { return number(1); }
  let a = f.left!;
  let b = f.right!;
  if f.kind == 2 { return sum(derive(a), derive(b)); }
  return sum(product(derive(a), b), product(a, derive(b)));
}

fn evaluate(f: Formula, x: int) -> int {
  if f.kind == 0 { return f.value; }
  if f.kind == 1 { return x; }
  if f.kind == 2 { return evaluate(f.left!, x) + evaluate(f.right!, x); }
  return evaluate(f.left!, x) * evaluate(f.right!, x);
}

fn main() {
  let x = Formula(1, 0, nil, nil);
  var f = number(1);
  for i in 1..7 { f = product(f, sum(x, number(i))); }
  for order in 0..7 {
    print("derivative", order, "at 0 and 1:", evaluate(f, 0), evaluate(f, 1));
    f = derive(f);
  }
}
