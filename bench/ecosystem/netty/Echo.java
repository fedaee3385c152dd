import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;

/** Sends pooled direct buffers to its own echo server on the loopback address, and sums what comes back. */
public class Echo {
    static final int MESSAGES = 20_000;
    static final int LONGS = 128;

    @ChannelHandler.Sharable
    static class Server extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            context.writeAndFlush(message);
        }
    }

    static class Client extends SimpleChannelInboundHandler<ByteBuf> {
        final CRC32 sum = new CRC32();
        long received;

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf message) {
            received += message.readableBytes();
            sum.update(message.nioBuffer());
            if (received == 8L * LONGS * MESSAGES) {
                context.close();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        NioEventLoopGroup loops = new NioEventLoopGroup(3);
        Channel server = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class)
            .childHandler(new Server()).bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
        Client client = new Client();
        Channel channel = new Bootstrap().group(loops).channel(NioSocketChannel.class).handler(client)
            .connect(server.localAddress()).sync().channel();
        for (long number = 0; number < MESSAGES; number++) {
            ByteBuf message = channel.alloc().directBuffer();
            for (int i = 0; i < LONGS; i++) {
                message.writeLong(number * i);
            }
            channel.writeAndFlush(message);
        }
        channel.closeFuture().sync();
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        System.out.println(client.received + " bytes, checksum " + client.sum.getValue());
    }
}
