/** Tables as people have them, read for training or streamed for prediction. */
@NullMarked
package io.lanewise.data;

import org.jspecify.annotations.NullMarked;
