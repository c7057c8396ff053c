// Bounces balls in a box. Forces are closures, and vectors are values.
struct Vector { x: int, y: int }
class Ball { var position: Vector, var speed: Vector, next: Ball? }
class World { size: int, var gravity: int, var bounces: int, var balls: Ball? }

fn plus(a: Vector, b: Vector) -> Vector { return Vector(a.x + b.x, a.y + b.y); }

fn reflect(world: World, position: int, speed: int) -> int {
  if position < 0 && speed < 0 || position > world.size && speed > 0 {
    world.bounces = world.bounces + 1;
    return -speed;
  }
  return speed;
}

fn step(world: World, force: fn(Ball) -> Vector) {
  var next = world.balls;
  while let ball = next {
    let speed = plus(ball.speed, force(ball));
    ball.speed = Vector(reflect(world, ball.position.x, speed.x), reflect(world, ball.position.y, speed.y));
    ball.position = plus(ball.position, ball.speed);
    next = ball.next;
  }
}

fn main() {
  let world = World(10000, 3, 0, nil);
  for i in 1..21 { world.balls = Ball(Vector(400 * i, 450 * i), Vector(7 * i, 0), world.balls); }
  let falling = fn(ball: Ball) -> Vector { return Vector(0, -world.gravity); };
  let dragged = fn(ball: Ball) -> Vector {
    return plus(falling(ball), Vector(-ball.speed.x / 50, -ball.speed.y / 50));
  };

  for tick in 0..200 { step(world, falling); }
  print("in a vacuum:", world.bounces, "bounces");
  world.gravity = 5;
  for tick in 0..200 { step(world, dragged); }
  print("then in air:", world.bounces, "bounces");
  print("the last ball is at", world.balls!.position.x, world.balls!.position.y);
}
