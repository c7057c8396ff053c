#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct List { long value; struct List *next; } List;
typedef struct { long batches; List *batch; } Channel;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static List *cons(long value, List *next) {
  List *list = malloc(sizeof *list);
  *list = (List){value, next};
  return list;
}

static List *freeFirst(List *list) {
  List *next = list->next;
  free(list);
  return next;
}

static List *digitsOf(long value) {
  List *digits = 0;
  for (long rest = value; rest != 0; rest >>= 4) digits = cons(rest % 16, digits);
  return digits;
}

static long hashAndFree(List *digits) {
  long total = 0;
  for (; digits; digits = freeFirst(digits)) total = (total * 31 + digits->value) % 65521;
  return total;
}

static void send(Channel *channel, List *batch) {
  pthread_mutex_lock(&mutex);
  while (channel->batch) pthread_cond_wait(&changed, &mutex);
  channel->batch = batch;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
}

static List *receive(Channel *channel) {
  pthread_mutex_lock(&mutex);
  while (!channel->batch) pthread_cond_wait(&changed, &mutex);
  List *batch = channel->batch;
  channel->batch = 0;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&mutex);
  return batch;
}

static void *produce(void *argument) {
  Channel *channel = argument;
  for (long round = 0; round < channel->batches; round++) {
    List *batch = 0;
    for (long i = 0; i < 2000; i++) batch = cons(hashAndFree(digitsOf(round * 2000 + i)), batch);
    send(channel, batch);
  }
  return 0;
}

int main(void) {
  Channel channel = {SIZE};
  pthread_t producer;
  pthread_create(&producer, 0, produce, &channel);
  long total = 0;
  for (long round = 0; round < SIZE; round++)
    for (List *item = receive(&channel); item; item = freeFirst(item)) total += hashAndFree(digitsOf(item->value));
  pthread_join(producer, 0);
  printf("%ld\n", total);
}
