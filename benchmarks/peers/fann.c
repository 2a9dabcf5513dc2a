/* FANN's entry in a race of online sigmoid backpropagation; the class Epochs gives the rules.
 * Usage: fann FILE WIDTHS BATCH ROWS EPOCHS RATE SECONDS */
#include <floatfann.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_LAYERS = 32 };

static unsigned widths[MOST_LAYERS], layers, rows, inputs, outputs;
static float *x, *targets, *parameters;

static float *read_floats(FILE *file, size_t count) {
  float *values = malloc(count * sizeof *values);
  if (!file || !values || fread(values, sizeof *values, count, file) != count) {
    fprintf(stderr, "cannot read %zu floats from the problem's file\n", count);
    exit(1);
  }
  return values;
}

static struct fann *fresh(float rate) {
  struct fann *net = fann_create_standard_array(layers, widths);
  /* At FANN's default steepness of 0.5 this is 1 / (1 + exp(-s)). */
  fann_set_activation_function_hidden(net, FANN_SIGMOID);
  fann_set_activation_function_output(net, FANN_SIGMOID);
  fann_set_train_error_function(net, FANN_ERRORFUNC_LINEAR);
  fann_set_learning_rate(net, rate);
  /* FANN keeps each neuron's bias after its weights. */
  float *to = net->weights, *from = parameters;
  for (unsigned layer = 1; layer < layers; layer++) {
    float *bias = from + widths[layer] * widths[layer - 1];
    for (unsigned unit = 0; unit < widths[layer]; unit++) {
      for (unsigned i = 0; i < widths[layer - 1]; i++) *to++ = *from++;
      *to++ = bias[unit];
    }
    from += widths[layer];
  }
  return net;
}

static double loss(struct fann *net) {
  double sum = 0;
  for (size_t row = 0; row < rows; row++) {
    float *y = fann_run(net, x + row * inputs);
    for (unsigned i = 0; i < outputs; i++) {
      double error = y[i] - targets[row * outputs + i];
      sum += error * error / 2;
    }
  }
  return sum / rows;
}

static void epoch(struct fann *net, size_t *order) {
  for (size_t i = 0; i < rows; i++) {
    size_t other = rand() % (i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  for (size_t i = 0; i < rows; i++) {
    fann_train(net, x + order[i] * inputs, targets + order[i] * outputs);
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int count, char **args) {
  if (count != 8) return 2;
  char *text = args[2];
  do widths[layers++] = strtoul(text, &text, 10);
  while (*text++ == '-' && layers < MOST_LAYERS);
  inputs = widths[0];
  outputs = widths[layers - 1];
  rows = atoi(args[4]);
  int epochs = atoi(args[5]);
  float rate = atof(args[6]);
  size_t weights = 0;
  for (unsigned layer = 1; layer < layers; layer++) weights += widths[layer] * (widths[layer - 1] + 1);

  FILE *file = fopen(args[1], "rb");
  x = read_floats(file, (size_t) rows * inputs);
  targets = read_floats(file, (size_t) rows * outputs);
  parameters = read_floats(file, weights);
  size_t *order = calloc(rows, sizeof *order);

  struct fann *net = fresh(rate);
  double before = loss(net), fastest = 1e30, spent = 0;
  for (int runs = 0; runs < 2 || spent < atof(args[7]); runs++) {
    fann_destroy(net);
    net = fresh(rate);
    double begin = now();
    for (int i = 0; i < epochs; i++) epoch(net, order);
    double taken = now() - begin;
    if (taken < fastest) fastest = taken;
    spent += taken;
  }
  printf("%g %g %g\n", fastest / epochs, before, loss(net));
  return 0;
}
