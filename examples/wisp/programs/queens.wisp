// Places queens by backtracking. Partial boards are lists that share their tails.
struct Square { row: int, column: int }
class Board { queen: Square, rest: Board? }

fn attacks(a: Square, b: Square) -> bool {
  let rise = a.row - b.row;
  let run = a.column - b.column;
  return run == 0 || run == rise || run == -rise;
}

fn isSafe(square: Square, board: Board?) -> bool {
  var rest = board;
  while let placed = rest {
    if attacks(placed.queen, square) { return false; }
    rest = placed.rest;
  }
  return true;
}

fn solutions(size: int, row: int, board: Board?) -> int {
  if row == size { return 1; }
  var count = 0;
  for column in 0..size {
    let square = Square(row, column);
    if isSafe(square, board) { count = count + solutions(size, row + 1, Board(square, board)); }
  }
  return count;
}

fn main() {
  for size in 4..9 { print(size, "queens:", solutions(size, 0, nil)); }
}
