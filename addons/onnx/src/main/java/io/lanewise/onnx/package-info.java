/**
 * Reads and writes dense ONNX models; {@link io.lanewise.onnx.Onnx} is the entry point.
 *
 * <p>Reading has three stages. {@code Graph} parses the file. {@code Importer} has the operator
 * classes turn each node into {@code Term}s, flat computations on one row, with constants and
 * shapes resolved on the way. {@code LayerNorms}, {@code Idioms}, {@code Fusion} and {@code Heads}
 * then merge terms, and each one left becomes a step of the network.
 */
@NullMarked
package io.lanewise.onnx;

import org.jspecify.annotations.NullMarked;
