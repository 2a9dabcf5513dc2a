package io.lanewise.spark;

/** What some rows gave in a round: a gradient or new weights, and their loss. */
final class Mean implements FixedTree.Part<Mean> {
  private static final long serialVersionUID = 1;

  /** The sum of the rows' weights; 0 for no rows. */
  double weight;

  double loss;

  /** The optimiser's steps in local mode. */
  double steps;

  float[][] arrays = {};

  /** The mean of no rows. */
  Mean() {}

  Mean(double weight, double loss, double steps, float[]... arrays) {
    this.weight = weight;
    this.loss = loss;
    this.steps = steps;
    this.arrays = arrays;
  }

  @Override
  public void add(Mean other) {
    if (other.weight == 0) {
      return;
    }
    double share = other.weight / (weight + other.weight);
    loss += (other.loss - loss) * share;
    steps += (other.steps - steps) * share;
    if (weight == 0) {
      arrays = other.arrays;
    } else {
      for (int a = 0; a < arrays.length; a++) {
        float[] own = arrays[a];
        float[] added = other.arrays[a];
        for (int i = 0; i < own.length; i++) {
          own[i] = (float) (own[i] + ((double) added[i] - own[i]) * share);
        }
      }
    }
    weight += other.weight;
  }
}
