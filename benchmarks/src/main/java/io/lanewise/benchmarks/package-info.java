/**
 * The benchmarks. A {@code *Benchmark} class is timed by JMH; a {@code *Suites} class runs
 * benchmarks side by side through the {@code Harness} and prints a {@code Table}.
 */
@NullMarked
package io.lanewise.benchmarks;

import org.jspecify.annotations.NullMarked;
