"""The files that describe gRPC services."""

from groundplan.extractors.protocol import Registration

PROTO = "proto"
STUBS = "grpc-stubs"
OTHER_LANGUAGES = "grpc-other-languages"

ANY_SERVICE = "grpc service"
ANY_MESSAGE = "proto message"
GENERATED = "generated"  # Offered by a file that a protobuf compiler wrote.

_STUB_FILES = (
    *("*_pb2_grpc.py", "*_pb2_grpc.pyi", "*_grpc.py", "*.pb.go", "*.connect.go", "*Grpc.java", "*Grpc.cs"),
    *("*_pb.js", "*_pb.d.ts", "*_pb.ts", "*.pb.ts"),
    # ts-proto names its output after the `.proto` file.
    *("proto/*.ts", "protos/*.ts", "pb/*.ts", "grpc/*.ts", "gen/*.ts", "generated/*.ts"),
)
_UNPARSED = ("*.cc", "*.cpp", "*.rs", "*.rb", "*.kt", "*.php")

REGISTRATIONS = (
    Registration(PROTO, 4, "contracts.grpc.proto_files:PROTO_FILES", ("*.proto",)),
    Registration(STUBS, 1, "contracts.grpc.stub_files:STUB_FILES", _STUB_FILES),
    Registration(OTHER_LANGUAGES, 2, "contracts.grpc.other_languages:OTHER_LANGUAGE_FILES", _UNPARSED),
)
