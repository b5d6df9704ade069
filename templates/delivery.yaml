AWSTemplateFormatVersion: "2010-09-09"
Description: Queues an Oatmill stack's events for its sinks.

Parameters:
  ParentName: {Type: String}
  KmsKey: {Type: String}

Conditions:
  HasKey: !Not [!Equals [!Ref KmsKey, ""]]

Resources:
  DeliveryRule:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [oatmill]
        detail-type: [Upload Ended, Document Ended, Document Erased]
        detail:
          stack: [!Ref ParentName]
      Targets:
        - {Id: queue, Arn: !GetAtt Deliveries.Arn, DeadLetterConfig: {Arn: !GetAtt DeliveryDeadLetters.Arn}}

  Deliveries:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 720 # six times the function's timeout
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeliveryDeadLetters.Arn
        maxReceiveCount: 210 # a day of pauses that grow to between 7.5 and 15 minutes

  DeliveryDeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: !If [HasKey, false, true]
      KmsMasterKeyId: !If [HasKey, !Ref KmsKey, !Ref AWS::NoValue]
      MessageRetentionPeriod: 1209600

  DeliveriesPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Deliveries]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt Deliveries.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt DeliveryRule.Arn}

  DeliveryDeadLettersPolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref DeliveryDeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DeliveryDeadLetters.Arn
            Condition:
              ArnEquals: {aws:SourceArn: !GetAtt DeliveryRule.Arn}

Outputs:
  QueueUrl:
    Value: !Ref Deliveries
  QueueArn:
    Value: !GetAtt Deliveries.Arn
  QueueName:
    Value: !GetAtt Deliveries.QueueName
  DeadLettersUrl:
    Value: !Ref DeliveryDeadLetters
  DeadLettersName:
    Value: !GetAtt DeliveryDeadLetters.QueueName
