# ruff: noqa: E501
from tests.contracts.support import check_contracts, sources

COMPOSE = {
    "compose.yaml": "services:\n  shop: {build: ., environment: {ORDERS_TOPIC: orders}}",
    "Dockerfile": "FROM x",
}


def test_kafka_in_python(repo):
    check_contracts(
        repo,
        """
        # file: bus.py
        import os
        from kafka import KafkaConsumer, KafkaProducer
        ORDERS = os.environ.get("ORDERS_TOPIC", "fallback")
        producer = KafkaProducer()
        def listen(consumer, socket):
            KafkaConsumer("a", ORDERS, group_id="b")  # consumes: topic:a, topic:orders
            KafkaConsumer(group_id="b").subscribe(["c", "d"])  # consumes: topic:c, topic:d
            consumer.subscribe(["^e.*"])  # unknown: topic:
            socket.send("hello")
        # file: app.py
        from bus import ORDERS, producer
        def place(name, shop):
            producer.send(ORDERS, b"")  # provides: topic:orders
            producer.send(topic=name)  # unknown: topic:
            producer.send(f"stock.{shop}")  # provides: topic:stock.{shopId}
        """,
        COMPOSE | {"api.yaml": "asyncapi: 3.0.0\nchannels: {stock: {address: 'stock.{shopId}'}}"},
    )


def test_kafka_in_typescript(repo):
    check_contracts(
        repo,
        """
        # file: app.ts
        import { Kafka, Producer } from "kafkajs"
        import { EventPattern } from "@nestjs/microservices"
        enum Topics { Paid = "paid" }
        const kafka = new Kafka({})
        export async function work(out: Producer, response: any, record: any) {
          const topic = process.env.ORDERS_TOPIC
          await kafka.producer().send({ topic, messages: [] })  // provides: topic:orders
          await out.sendBatch({ topicMessages: [{ topic: Topics.Paid }] })  // provides: topic:paid
          await kafka.consumer({}).subscribe({ topics: ["a", "b"] })  // consumes: topic:a, topic:b
          await out.send(record)  // unknown: topic:
          response.send({ topic: "no" })
        }
        class Handler {
          @EventPattern("paid") paid() {}  // consumes: topic:paid
        }
        """,
        COMPOSE,
    )


def test_kafka_in_go(repo):
    check_contracts(
        repo,
        """
        # file: a.go
        package a
        import ("os"; "github.com/IBM/sarama"; kafka "github.com/segmentio/kafka-go")
        var topic = os.Getenv("ORDERS_TOPIC")
        type Message struct{ Topic string }
        func Work(group sarama.ConsumerGroup) {
            _ = &sarama.ProducerMessage{Topic: topic}  // provides: topic:orders
            group.Consume(nil, []string{"a", "b"}, nil)  // consumes: topic:a, topic:b
            _ = &kafka.Writer{Topic: "c"}  // provides: topic:c
            _ = kafka.Message{Key: nil}
            kafka.NewReader(kafka.ReaderConfig{Topic: "d"})  // consumes: topic:d
            _ = Message{Topic: "own"}
        }
        # file: b.go
        package a
        import "github.com/confluentinc/confluent-kafka-go/v2/kafka"
        func More(c *kafka.Consumer) {
            name := "e"
            _ = &kafka.Message{TopicPartition: kafka.TopicPartition{Topic: &name}}  // provides: topic:e
            c.SubscribeTopics([]string{name}, nil)  // consumes: topic:e
        }
        """,
        COMPOSE,
    )


def test_kafka_in_java(repo):
    built = check_contracts(
        repo,
        """
        # file: Shop.java
        import java.util.List;
        import org.apache.kafka.clients.consumer.KafkaConsumer;
        import org.apache.kafka.clients.producer.*;
        import org.springframework.kafka.annotation.KafkaListener;
        import org.springframework.kafka.core.KafkaTemplate;
        class Shop {
            static final String PAID = "paid";
            KafkaTemplate<String, String> template;
            void work(Producer<String, String> out, KafkaConsumer<String, String> in, List<String> all) {
                template.send(PAID, "x");  // provides: topic:paid
                out.send(new ProducerRecord<>("a", "x"), null);  // provides: topic:a
                in.subscribe(List.of("b", PAID));  // consumes: topic:b, topic:paid
                all.stream();
            }
            @KafkaListener(topics = {"${orders.topic}", "${x:c}"})
            void on() {}  // consumes: topic:orders, topic:c
            @KafkaListener(topicPattern = "a.*") void any() {}  // unknown: topic:
        }
        """,
        COMPOSE,
    )
    assert sources(built, "consumes", "topic:c") == {"Shop.java#Shop.on", "component:shop"}


def test_kafka_and_rabbitmq_in_csharp(repo):
    check_contracts(
        repo,
        """
        # file: Shop.cs
        using Confluent.Kafka;
        using RabbitMQ.Client;
        class Shop {
            static readonly string Topic = Environment.GetEnvironmentVariable("ORDERS_TOPIC") ?? "other";
            IConsumer<string, string> _in;
            async Task Work(IProducer<Null, string> p, IChannel ch, IObservable<int> ticks) {
                await p.ProduceAsync("paid", null);  // provides: topic:paid
                _in.Subscribe(Topic);  // consumes: topic:orders
                _in.Subscribe(new[] { "a", "b" });  // consumes: topic:a, topic:b
                ticks.Subscribe("no");
                await ch.BasicPublishAsync(string.Empty, routingKey: "jobs");  // provides: topic:jobs
                var queue = (await ch.QueueDeclareAsync()).QueueName;
                await ch.QueueBindAsync(exchange: "logs", queue: queue);  // consumes: topic:logs
                await ch.BasicConsumeAsync(queue, true, null);  // consumes: topic:logs
            }
        }
        """,
        COMPOSE,
    )


def test_rabbitmq_in_python(repo):
    check_contracts(
        repo,
        """
        # file: a.py
        import pika
        channel = pika.BlockingConnection().channel()
        channel.basic_publish(exchange="", routing_key="jobs", body="")  # provides: topic:jobs
        channel.basic_publish("logs", "info", "")  # provides: topic:logs
        channel.basic_consume("jobs", print)  # consumes: topic:jobs
        private = channel.queue_declare(queue="").method.queue
        channel.queue_bind(exchange="logs", queue=private)  # consumes: topic:logs
        channel.basic_consume(queue=private)  # consumes: topic:logs
        def answer(ch, properties):
            ch.basic_publish("", properties.reply_to, "")
        # file: b.py
        import aio_pika
        async def work():
            channel = await (await aio_pika.connect_robust()).channel()
            await channel.default_exchange.publish(None, routing_key="jobs")  # provides: topic:jobs
            logs = await channel.declare_exchange("logs")
            await logs.publish(None, "info")  # provides: topic:logs
            queue = await channel.declare_queue("audit")
            await queue.bind(logs)  # consumes: topic:logs
            await queue.consume(print)  # consumes: topic:audit, topic:logs
        """,
    )


def test_rabbitmq_in_javascript_go_and_java(repo):
    check_contracts(
        repo,
        """
        # file: a.js
        const amqp = require("amqplib")
        async function work() {
          const ch = await (await amqp.connect()).createChannel()
          ch.sendToQueue("jobs", null)  // provides: topic:jobs
          ch.publish("logs", "info", null)  // provides: topic:logs
          const { queue } = await ch.assertQueue("")
          ch.bindQueue(queue, "logs", "")  // consumes: topic:logs
          ch.consume(queue, () => {})  // consumes: topic:logs
        }
        # file: a.go
        package a
        import amqp "github.com/rabbitmq/amqp091-go"
        func Work(ch *amqp.Channel) {
            q, _ := ch.QueueDeclare("jobs", false, false, false, false, nil)
            ch.PublishWithContext(nil, "", q.Name, false, false, amqp.Publishing{})  // provides: topic:jobs
            ch.Consume(q.Name, "", true, false, false, false, nil)  // consumes: topic:jobs
        }
        # file: A.java
        import com.rabbitmq.client.Channel;
        import org.springframework.amqp.rabbit.core.RabbitTemplate;
        class A {
            void work(Channel c, RabbitTemplate template) {
                c.basicPublish("", "jobs", null, null);  // provides: topic:jobs
                template.convertAndSend("logs", "info", "x");  // provides: topic:logs
                template.convertAndSend("jobs", "x");  // provides: topic:jobs
            }
            @RabbitListener(queues = "jobs") void on() {}  // consumes: topic:jobs
        }
        """,
    )


def test_a_name_comes_through_settings_fields_and_parameters(repo):
    check_contracts(
        repo,
        """
        # file: src/main/resources/application.yml
        app: {topics: {paid: payments}}
        # file: src/main/java/Shop.java
        import org.springframework.kafka.core.KafkaTemplate;
        class Shop {
            @Value("${app.topics.paid}") String paid;
            KafkaTemplate<String, String> template;
            void work() { template.send(paid, "x"); }  // provides: topic:payments
            @KafkaListener(topics = "${app.topics.paid}") void on() {}  // consumes: topic:payments
            @KafkaListener(topics = "${missing}") void off() {}  // unknown: topic:
        }
        # file: bus.go
        package bus
        import "github.com/IBM/sarama"
        type Bus struct{ topic string }
        func New() *Bus { return &Bus{topic: "a"} }
        func (b *Bus) Send() { _ = sarama.ProducerMessage{Topic: b.topic} }  // provides: topic:a
        # file: bus.py
        from kafka import KafkaProducer
        def publish(name):
            KafkaProducer().send(name)  # provides: topic:b; unknown: topic:
        publish("b")
        """,
    )


def test_kafka_in_kotlin(repo):
    check_contracts(
        repo,
        r"""
        # file: main.kt
        import org.apache.kafka.clients.consumer.KafkaConsumer
        val topic: String = System.getenv("ORDERS_TOPIC") ?: "other"
        fun main(name: String) {
            consumer.subscribe(listOf(topic, "a"))  // consumes: topic:orders, topic:a
            producer.send(ProducerRecord<String, String>("b", "x"))  // provides: topic:b
            kafkaTemplate.send("c.$name", "x")  // unknown: topic:
            // consumer.subscribe(listOf("old"))
        }
        @KafkaListener(topics = ["\${x:d}"]) fun on() {}  // consumes: topic:d
        # file: rx.kt
        fun main() { events.subscribe(listOf("no")) }
        """,
        COMPOSE,
    )


def test_a_default_and_what_an_option_of_its_go_package_puts_in_its_place(repo):
    check_contracts(
        repo,
        """
        // file: go.mod
        module shop
        // file: bus/bus.go
        package bus
        import amqp "github.com/rabbitmq/amqp091-go"
        type Bus struct { exchange string }
        func New(options ...Option) *Bus { return &Bus{exchange: "orders"} }
        func (b *Bus) Send(ch *amqp.Channel) {
            ch.Publish(b.exchange, "", false, false, amqp.Publishing{}) // provides: topic:orders, topic:kitchen-exchange
        }
        // file: bus/options.go
        package bus
        type Option func(*Bus)
        func Exchange(exchange string) Option { return func(b *Bus) { b.exchange = exchange } }
        // file: main.go
        package main
        import ("os"; "shop/bus")
        func main() { bus.New(bus.Exchange("kitchen-exchange")); os.Exit(0) }
        """,
    )
