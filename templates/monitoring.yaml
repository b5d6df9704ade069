AWSTemplateFormatVersion: "2010-09-09"
Description: The alarms and the dashboard of an Oatmill stack.

Parameters:
  ParentName: {Type: String}
  Topic: {Type: String}
  QueueName: {Type: String}
  OcrQueueName: {Type: String}
  DeadLettersName: {Type: String}
  DeliveriesName: {Type: String}
  DeliveryDeadLettersName: {Type: String}
  ExtractFunctionName: {Type: String}
  OcrFunctionName: {Type: String}
  MergeFunctionName: {Type: String}

Resources:
  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload or a batch of pages failed every delivery. See "oatmill status" and the log.
      Namespace: AWS/SQS
      MetricName: NumberOfMessagesReceived
      Dimensions: [{Name: QueueName, Value: !Ref DeadLettersName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  DeliveryAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A sink has refused a result for a day. Mend the sink, then run "oatmill redeliver".
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !Ref DeliveryDeadLettersName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload has waited for two hours. Raise ExtractConcurrency, or look for errors in the log.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Ref QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 7200 # longer than one throttled call hides a message
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  OcrQueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Scanned pages have waited for a day. Raise OcrQueueConcurrency, and Lambda's quota if need be.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !Ref OcrQueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 86400
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  OcrCrashAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The OCR function crashed or could not start. See the log.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref OcrFunctionName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  FaultAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Something failed through no fault of its file. See "oatmill status" and the log.
      Namespace: Oatmill
      MetricName: Faults
      Dimensions: [{Name: service, Value: !Ref ParentName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Ten uploads failed in five minutes. "oatmill status" gives the reasons.
      Namespace: Oatmill
      MetricName: Failed
      Dimensions: [{Name: service, Value: !Ref ParentName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Topic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "properties": {"title": "Documents", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Oatmill", "Done", "service", "${ParentName}"],
            ["Oatmill", "Partial", "service", "${ParentName}"],
            ["Oatmill", "Failed", "service", "${ParentName}"],
            ["Oatmill", "Faults", "service", "${ParentName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Pages", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["Oatmill", "Pages", "service", "${ParentName}"],
            ["Oatmill", "OcrPages", "service", "${ParentName}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Queues", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${OcrQueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeliveriesName}"],
            ["AWS/SQS", "ApproximateAgeOfOldestMessage", "QueueName", "${QueueName}", {"yAxis": "right"}]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Throttles", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["AWS/Lambda", "Throttles", "FunctionName", "${ExtractFunctionName}"],
            ["AWS/Lambda", "Throttles", "FunctionName", "${OcrFunctionName}"],
            ["AWS/Lambda", "Throttles", "FunctionName", "${MergeFunctionName}"]]}}
        ]}

Outputs:
  Dashboard:
    Value: !Ref Dashboard
