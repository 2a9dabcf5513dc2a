package io.lanewise.train;

import io.lanewise.Backend;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What decides one update.
 *
 * @param l2 adds this times each weight and bias to its gradient, after clipping
 * @param dropout the share of each hidden layer's outputs to drop
 * @param clipNorm the greatest length of the whole gradient, or 0 for no limit
 * @param classWeights one for each output, or two for a single output
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Recipe(
    Loss loss,
    Optimizer optimizer,
    float l2,
    float dropout,
    float clipNorm,
    float @Nullable [] classWeights,
    long seed,
    Backend backend,
    int threads,
    @Nullable Executor executor) {}
