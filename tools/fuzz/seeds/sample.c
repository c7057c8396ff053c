struct node {
  struct node *next;
  double weight;
  char name[8];
};

struct node root = {&root, 0.5, "root"};
char *second_letter = &root.name[1];
int report(const char *, ...);

double total(struct node first, int count) {
  double sum = 0;
  for (struct node *at = &first; count-- > 0; at = at->next) sum += at->weight;
  report("%f", sum);
  return sum;
}
