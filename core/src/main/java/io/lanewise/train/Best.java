package io.lanewise.train;

import io.lanewise.Network;

/**
 * What early stopping remembers.
 *
 * @param network the weights with the lowest watched loss so far
 * @param epoch the epoch that gave them
 * @param loss their loss
 * @param mark the loss after the last improvement that was large enough to renew the patience
 * @param markEpoch the epoch of that improvement
 * @param fingerprint that of the training rows
 */
record Best(
    Network network, int epoch, double loss, double mark, int markEpoch, long fingerprint) {}
