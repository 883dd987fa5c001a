"""The part of Caffe's file format that a chain of layers needs, as protobuf classes.

A field that is not listed is refused, so those that cannot change the result are listed too.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

Message = Any  # the classes are made at run time

# The old format's layer types, in the order of their numbers, with the new format's names.
OLD_TYPES = dict(
    pair.split(":")
    for pair in """
    NONE: ACCURACY:Accuracy BNLL:BNLL CONCAT:Concat CONVOLUTION:Convolution DATA:Data
    DROPOUT:Dropout EUCLIDEAN_LOSS:EuclideanLoss FLATTEN:Flatten HDF5_DATA:HDF5Data
    HDF5_OUTPUT:HDF5Output IM2COL:Im2col IMAGE_DATA:ImageData INFOGAIN_LOSS:InfogainLoss
    INNER_PRODUCT:InnerProduct LRN:LRN MULTINOMIAL_LOGISTIC_LOSS:MultinomialLogisticLoss
    POOLING:Pooling RELU:ReLU SIGMOID:Sigmoid SOFTMAX:Softmax SOFTMAX_LOSS:SoftmaxWithLoss
    SPLIT:Split TANH:TanH WINDOW_DATA:WindowData ELTWISE:Eltwise POWER:Power
    SIGMOID_CROSS_ENTROPY_LOSS:SigmoidCrossEntropyLoss HINGE_LOSS:HingeLoss MEMORY_DATA:MemoryData
    ARGMAX:ArgMax THRESHOLD:Threshold DUMMY_DATA:DummyData SLICE:Slice MVN:MVN ABSVAL:AbsVal
    SILENCE:Silence CONTRASTIVE_LOSS:ContrastiveLoss EXP:Exp DECONVOLUTION:Deconvolution
    """.split()  # noqa: SIM905
)

# Each counts from 0.
_ENUMS = {
    "OldType": " ".join(OLD_TYPES),
    "Phase": "TRAIN TEST",
    "Engine": "DEFAULT CAFFE CUDNN",
    "Method": "MAX AVE STOCHASTIC",
    "Rounding": "CEIL FLOOR",
    "Region": "ACROSS_CHANNELS WITHIN_CHANNEL",
    "Sharing": "STRICT PERMISSIVE",
    "Variance": "FAN_IN FAN_OUT AVERAGE",
    "Backend": "LEVELDB LMDB",
    "LossScale": "FULL VALID BATCH_SIZE NONE",
    "Norm": "L0 L1 L2",
}

# Each field is number:name:type, then :default if it has one. A star marks a repeated field.
_MESSAGES = {
    "Net": """1:name:string 2:layers:OldLayer* 3:input:string* 4:input_dim:int32*
        5:force_backward:bool 6:state:State 7:debug_info:bool 8:input_shape:Shape*
        100:layer:Layer*""",
    "Layer": """1:name:string 2:type:string 3:bottom:string* 4:top:string* 5:loss_weight:float*
        6:param:Learning* 7:blobs:Blob* 8:include:Rule* 9:exclude:Rule* 10:phase:Phase
        11:propagate_down:bool* 100:transform_param:Transform 101:loss_param:Loss
        102:accuracy_param:Accuracy 106:convolution_param:Convolution 107:data_param:Data
        108:dropout_param:Dropout 109:dummy_data_param:DummyData 112:hdf5_data_param:Hdf5Data
        114:hinge_loss_param:Hinge 115:image_data_param:ImageData
        117:inner_product_param:InnerProduct 118:lrn_param:Lrn 119:memory_data_param:MemoryData
        121:pooling_param:Pooling 123:relu_param:Relu 125:softmax_param:Softmax
        135:flatten_param:Flatten 143:input_param:Input""",
    "OldLayer": """1:layer:OldestLayer 2:bottom:string* 3:top:string* 4:name:string 5:type:OldType
        6:blobs:Blob* 7:blobs_lr:float* 8:weight_decay:float* 10:convolution_param:Convolution
        11:data_param:Data 12:dropout_param:Dropout 13:hdf5_data_param:Hdf5Data
        15:image_data_param:ImageData 17:inner_product_param:InnerProduct 18:lrn_param:Lrn
        19:pooling_param:Pooling 22:memory_data_param:MemoryData 26:dummy_data_param:DummyData
        27:accuracy_param:Accuracy 29:hinge_loss_param:Hinge 30:relu_param:Relu 32:include:Rule*
        33:exclude:Rule* 35:loss_weight:float* 36:transform_param:Transform
        39:softmax_param:Softmax 42:loss_param:Loss 1001:param:string*
        1002:blob_share_mode:Sharing*""",
    "OldestLayer": "",
    # Packed numbers are written just as bytes are, and NumPy can take bytes whole.
    "Blob": """1:num:int32 2:channels:int32 3:height:int32 4:width:int32 5:data:bytes*
        6:diff:bytes* 7:shape:Shape 8:double_data:bytes* 9:double_diff:bytes*""",
    "Shape": "1:dim:int64*",
    "State": "1:phase:Phase:TEST 2:level:int32 3:stage:string*",
    "Rule": "1:phase:Phase 2:min_level:int32 3:max_level:int32 4:stage:string* 5:not_stage:string*",
    "Convolution": """1:num_output:uint32 2:bias_term:bool:true 3:pad:uint32* 4:kernel_size:uint32*
        5:group:uint32:1 6:stride:uint32* 7:weight_filler:Filler 8:bias_filler:Filler
        9:pad_h:uint32 10:pad_w:uint32 11:kernel_h:uint32 12:kernel_w:uint32 13:stride_h:uint32
        14:stride_w:uint32 15:engine:Engine 16:axis:int32:1 17:force_nd_im2col:bool
        18:dilation:uint32*""",
    "Pooling": """1:pool:Method 2:kernel_size:uint32 3:stride:uint32:1 4:pad:uint32
        5:kernel_h:uint32 6:kernel_w:uint32 7:stride_h:uint32 8:stride_w:uint32 9:pad_h:uint32
        10:pad_w:uint32 11:engine:Engine 12:global_pooling:bool 13:round_mode:Rounding""",
    "InnerProduct": """1:num_output:uint32 2:bias_term:bool:true 3:weight_filler:Filler
        4:bias_filler:Filler 5:axis:int32:1 6:transpose:bool""",
    "Lrn": """1:local_size:uint32:5 2:alpha:float:1 3:beta:float:0.75 4:norm_region:Region
        5:k:float:1 6:engine:Engine""",
    "Relu": "1:negative_slope:float 2:engine:Engine",
    "Softmax": "1:engine:Engine 2:axis:int32:1",
    "Flatten": "1:axis:int32:1 2:end_axis:int32:-1",
    "Dropout": "1:dropout_ratio:float:0.5",
    "Input": "1:shape:Shape*",
    "Transform": """1:scale:float:1 2:mirror:bool 3:crop_size:uint32 4:mean_file:string
        5:mean_value:float* 6:force_color:bool 7:force_gray:bool""",
    "Data": """1:source:string 2:scale:float:1 3:mean_file:string 4:batch_size:uint32
        5:crop_size:uint32 6:mirror:bool 7:rand_skip:uint32 8:backend:Backend
        9:force_encoded_color:bool 10:prefetch:uint32:4""",
    "ImageData": """1:source:string 2:scale:float:1 3:mean_file:string 4:batch_size:uint32:1
        5:crop_size:uint32 6:mirror:bool 7:rand_skip:uint32 8:shuffle:bool 9:new_height:uint32
        10:new_width:uint32 11:is_color:bool:true 12:root_folder:string""",
    "MemoryData": "1:batch_size:uint32 2:channels:uint32 3:height:uint32 4:width:uint32",
    "DummyData": """1:data_filler:Filler* 2:num:uint32* 3:channels:uint32* 4:height:uint32*
        5:width:uint32* 6:shape:Shape*""",
    "Hdf5Data": "1:source:string 2:batch_size:uint32 3:shuffle:bool",
    "Filler": """1:type:string:constant 2:value:float 3:min:float 4:max:float:1 5:mean:float
        6:std:float:1 7:sparse:int32:-1 8:variance_norm:Variance""",
    "Learning": "1:name:string 2:share_mode:Sharing 3:lr_mult:float:1 4:decay_mult:float:1",
    "Accuracy": "1:top_k:uint32:1 2:axis:int32:1 3:ignore_label:int32",
    "Loss": "1:ignore_label:int32 2:normalize:bool 3:normalization:LossScale:VALID",
    "Hinge": "1:norm:Norm:L1",
}


def _field(text: str) -> descriptor_pb2.FieldDescriptorProto:
    number, name, kind, *default = text.rstrip("*").split(":")
    field = descriptor_pb2.FieldDescriptorProto(name=name, number=int(number))
    field.label = field.LABEL_REPEATED if text.endswith("*") else field.LABEL_OPTIONAL
    if kind in _ENUMS:
        field.type, field.type_name = field.TYPE_ENUM, f".{kind}.{kind}"
    elif kind in _MESSAGES:
        field.type, field.type_name = field.TYPE_MESSAGE, f".{kind}"
    else:
        field.type = getattr(field, f"TYPE_{kind.upper()}")
    if default:
        field.default_value = default[0]
    return field


def _classes(*names: str) -> list[Message]:
    file = descriptor_pb2.FileDescriptorProto(name="caffe.proto", syntax="proto2")
    for name, values in _ENUMS.items():
        # Each in a message of its own, since two have a value of the same name.
        enum = file.message_type.add(name=name).enum_type.add(name=name)
        for number, value in enumerate(values.split()):
            enum.value.add(name=value, number=number)
    for name, fields in _MESSAGES.items():
        file.message_type.add(name=name, field=map(_field, fields.split()))
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return [message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in names]


Net, Blob = _classes("Net", "Blob")


def choice(message: Message, field: str) -> str:
    """The name of an enum field's value."""
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    return str(values[getattr(message, field)].name)
