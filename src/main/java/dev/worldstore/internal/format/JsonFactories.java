package dev.worldstore.internal.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * JSON factories that let a plugin's class loader be collected. Jackson's own leave their buffers
 * softly held by the game's thread, and with them the loader. These hold them weakly.
 */
public final class JsonFactories {
  private static final ThreadLocal<@Nullable WeakReference<BufferRecycler>> BUFFERS =
      new ThreadLocal<>();

  private JsonFactories() {}

  public static JsonFactoryBuilder builder() {
    return new JsonFactoryBuilder() {
      @Override
      public JsonFactory build() {
        return new Factory(this);
      }
    };
  }

  private static final class Factory extends JsonFactory {
    private static final long serialVersionUID = 1;

    Factory(JsonFactoryBuilder settings) {
      super(settings);
    }

    @Override
    public BufferRecycler _getBufferRecycler() {
      WeakReference<BufferRecycler> last = BUFFERS.get();
      BufferRecycler buffers = last == null ? null : last.get();
      if (buffers == null) {
        buffers = new BufferRecycler();
        BUFFERS.set(new WeakReference<>(buffers));
      }
      return buffers;
    }

    @Override
    public JsonFactory copy() {
      return new Factory(new JsonFactoryBuilder(this));
    }

    @Override
    public String getFormatName() {
      return FORMAT_NAME_JSON;
    }
  }
}
