/** Arithmetic on flat float arrays, in a vector and a scalar form. Not public API. */
@NullMarked
package io.lanewise.kernel;

import org.jspecify.annotations.NullMarked;
