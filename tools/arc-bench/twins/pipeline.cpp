#include <condition_variable>
#include <cstdio>
#include <memory>
#include <mutex>
#include <thread>

struct Item { long value; std::shared_ptr<Item> next; };
struct Digit { long digit; std::shared_ptr<Digit> rest; };
using Items = std::shared_ptr<Item>;
using Digits = std::shared_ptr<Digit>;
struct Channel { long batches; Items batch; };

static std::mutex mutex;
static std::condition_variable changed;

static Digits digitsOf(long value) {
  Digits digits;
  for (long rest = value; rest != 0; rest >>= 4) digits = std::make_shared<Digit>(rest % 16, std::move(digits));
  return digits;
}

static long hash(const Digits &digits) {
  long total = 0;
  for (Digits at = digits; at; at = at->rest) total = (total * 31 + at->digit) % 65521;
  return total;
}

static void send(Channel &channel, Items batch) {
  std::unique_lock lock(mutex);
  while (channel.batch) changed.wait(lock);
  channel.batch = std::move(batch);
  changed.notify_all();
}

static Items receive(Channel &channel) {
  std::unique_lock lock(mutex);
  while (!channel.batch) changed.wait(lock);
  changed.notify_all();
  return std::move(channel.batch);
}

static void produce(std::shared_ptr<Channel> channel) {
  for (long round = 0; round < channel->batches; round++) {
    Items batch;
    for (long i = 0; i < 2000; i++) batch = std::make_shared<Item>(hash(digitsOf(round * 2000 + i)), std::move(batch));
    send(*channel, std::move(batch));
  }
}

int main() {
  auto channel = std::make_shared<Channel>(SIZE);
  std::thread producer(produce, channel);
  long total = 0;
  for (long round = 0; round < SIZE; round++)
    for (Items item = receive(*channel); item; item = item->next) total += hash(digitsOf(item->value));
  producer.join();
  printf("%ld\n", total);
}
