/** Dense networks and the predictors that run them. */
@NullMarked
package io.lanewise;

import org.jspecify.annotations.NullMarked;
