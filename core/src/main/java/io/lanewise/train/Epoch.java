package io.lanewise.train;

/**
 * What one pass over the training rows did.
 *
 * @param number counts from 1 over the life of the trainer, checkpoints included
 * @param loss the mean loss of the training rows, each taken just before its update
 * @param validationLoss the mean loss of the validation rows afterwards; NaN if there are none
 * @param rate the optimiser's rate times the schedule's factor
 * @param rows the number of training rows
 * @param nanos the time spent shuffling and updating
 */
public record Epoch(
    int number, double loss, double validationLoss, float rate, int rows, long nanos) {}
