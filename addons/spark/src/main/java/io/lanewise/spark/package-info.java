/**
 * Spark ML stages: {@link io.lanewise.spark.LanewiseModel} scores a DataFrame, and {@link
 * io.lanewise.spark.LanewiseClassifier} and {@link io.lanewise.spark.LanewiseRegressor} train one.
 */
@NullMarked
package io.lanewise.spark;

import org.jspecify.annotations.NullMarked;
