/**
 * Training: {@link io.lanewise.train.Trainer} with its data and metrics, and the single neurons.
 */
@NullMarked
package io.lanewise.train;

import org.jspecify.annotations.NullMarked;
