AWSTemplateFormatVersion: "2010-09-09"
Description: What each function of an Oatmill stack may do.

Parameters:
  UploadBucketName: {Type: String}
  UploadPrefix: {Type: String}
  ResultsBucketArn: {Type: String}
  TableArn: {Type: String}
  LogsArn: {Type: String}
  QueueArn: {Type: String}
  OcrQueueArn: {Type: String}
  DeadLettersArn: {Type: String}
  DeliveriesArn: {Type: String}
  PasswordsArn: {Type: String}
  SinksArn: {Type: String}
  ApiTokenArn: {Type: String}
  ExistingBucketKey: {Type: String}
  KmsKey: {Type: String}
  Subnets: {Type: String}
  Tracing: {Type: String}

Conditions:
  HasBucketKey: !Not [!Equals [!Ref ExistingBucketKey, ""]]
  HasKey: !Not [!Equals [!Ref KmsKey, ""]]
  HasSubnets: !Not [!Equals [!Ref Subnets, ""]]
  Traces: !Equals [!Ref Tracing, "true"]

Resources:
  # Rights that functions share. A role has s3:ListBucket where it must tell a missing object from a forbidden one.

  FunctionPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Write to the stack's log, and use its key, its subnets and X-Ray if it has them.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !Ref LogsArn
          - !If
            - HasKey
            - {Effect: Allow, Action: [kms:Decrypt, kms:GenerateDataKey], Resource: !Ref KmsKey}
            - !Ref AWS::NoValue
          - !If
            - HasSubnets
            - Effect: Allow
              Action:
                - ec2:CreateNetworkInterface
                - ec2:DescribeNetworkInterfaces
                - ec2:DescribeSubnets
                - ec2:DeleteNetworkInterface
                - ec2:AssignPrivateIpAddresses
                - ec2:UnassignPrivateIpAddresses
              Resource: "*" # Lambda asks for no less
            - !Ref AWS::NoValue
          - !If
            - Traces
            - {Effect: Allow, Action: [xray:PutTraceSegments, xray:PutTelemetryRecords], Resource: "*"}
            - !Ref AWS::NoValue

  ReadUploadsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read the objects of the upload bucket.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:GetObject, s3:ListBucket]
            Resource:
              - !Sub arn:${AWS::Partition}:s3:::${UploadBucketName}
              - !Sub arn:${AWS::Partition}:s3:::${UploadBucketName}/${UploadPrefix}*
          - !If
            - HasBucketKey
            - {Effect: Allow, Action: kms:Decrypt, Resource: !Ref ExistingBucketKey}
            - !Ref AWS::NoValue

  EndDocumentPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Record how a document ended, write its receipts and send its event.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:BatchWriteItem, dynamodb:Query]
            Resource: !Ref TableArn
          - Effect: Allow
            Action: s3:DeleteObject
            Resource: !Sub ${ResultsBucketArn}/documents/*
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
            Resource: [!Sub "${ResultsBucketArn}/uploads/*", !Sub "${ResultsBucketArn}/uploads-long/*"]
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !Ref ResultsBucketArn
          - Effect: Allow
            Action: events:PutEvents
            Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default

  # Each function's own.

  ExtractPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Take uploads from the queue, and store their parts.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${ResultsBucketArn}/work/*
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref PasswordsArn
          - Effect: Allow
            Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ChangeMessageVisibility]
            Resource: !Ref QueueArn

  OcrPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Take batches from the queue, store their pages and report progress.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ChangeMessageVisibility]
            Resource: !Ref OcrQueueArn
          - Effect: Allow
            Action: [states:SendTaskSuccess, states:SendTaskFailure]
            Resource: "*" # IAM lists no resource for these, and each call needs the task's token
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !Ref ResultsBucketArn
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject]
            Resource: !Sub ${ResultsBucketArn}/work/*
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject] # a receipt goes if its document was just erased
            Resource: [!Sub "${ResultsBucketArn}/uploads/*", !Sub "${ResultsBucketArn}/uploads-long/*"]
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:Query]
            Resource: !Ref TableArn

  MergePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Turn parts into exports.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:GetObject, s3:DeleteObject]
            Resource: !Sub ${ResultsBucketArn}/work/*
          - Effect: Allow
            Action: [s3:PutObject, s3:DeleteObject]
            Resource: !Sub ${ResultsBucketArn}/documents/*

  RecoverPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Take dead letters.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
            Resource: !Ref DeadLettersArn
          - Effect: Allow
            Action: states:SendTaskFailure
            Resource: "*"

  ReprocessPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Find the sweep's chores, queue them and remove what is old.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:Query
            Resource:
              - !Sub ${TableArn}/index/by-baseline
              - !Sub ${TableArn}/index/by-lease
              - !Sub ${TableArn}/index/by-due
              - !Sub ${TableArn}/index/by-status
          - Effect: Allow
            Action: sqs:GetQueueAttributes
            Resource: [!Ref QueueArn, !Ref DeliveriesArn]
          - Effect: Allow
            Action: dynamodb:DeleteItem
            Resource: !Ref TableArn
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: !Ref QueueArn
          - Effect: Allow
            Action: s3:DeleteObject
            Resource: [!Sub "${ResultsBucketArn}/documents/*", !Sub "${ResultsBucketArn}/work/*"]

  DeliverPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Take events from the queue, and read the sinks' addresses and the results.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              [sqs:SendMessage, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes, sqs:ChangeMessageVisibility]
            Resource: !Ref DeliveriesArn
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref SinksArn
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem]
            Resource: !Ref TableArn
          - Effect: Allow
            Action: dynamodb:Query
            Resource:
              - !Ref TableArn
              - !Sub ${TableArn}/index/by-sha1hex
              - !Sub ${TableArn}/index/by-status
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !Ref ResultsBucketArn
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub ${ResultsBucketArn}/documents/*

  ApiPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Sign uploads, and find, read, queue and erase documents.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sqs:GetQueueAttributes
            Resource: [!Ref QueueArn, !Ref DeliveriesArn]
          - Effect: Allow
            Action: secretsmanager:GetSecretValue
            Resource: !Ref ApiTokenArn
          - Effect: Allow
            Action: sqs:SendMessage
            Resource: !Ref QueueArn
          - Effect: Allow
            Action: dynamodb:DeleteItem
            Resource: !Ref TableArn
          - Effect: Allow
            Action: dynamodb:Query
            Resource:
              - !Sub ${TableArn}/index/by-sha1hex
              - !Sub ${TableArn}/index/by-document-id
              - !Sub ${TableArn}/index/by-status
          - Effect: Allow
            Action: s3:PutObject
            Resource: !Sub arn:${AWS::Partition}:s3:::${UploadBucketName}/${UploadPrefix}api/*
          - !If
            - HasBucketKey
            - {Effect: Allow, Action: kms:GenerateDataKey, Resource: !Ref ExistingBucketKey}
            - !Ref AWS::NoValue
          - Effect: Allow
            Action: [s3:GetObject, s3:DeleteObject]
            Resource: !Sub ${ResultsBucketArn}/documents/*
          - Effect: Allow
            Action: s3:DeleteObject
            Resource: !Sub ${ResultsBucketArn}/work/*

Outputs:
  FunctionPolicy:
    Value: !Ref FunctionPolicy
  ReadUploadsPolicy:
    Value: !Ref ReadUploadsPolicy
  EndDocumentPolicy:
    Value: !Ref EndDocumentPolicy
  ExtractPolicy:
    Value: !Ref ExtractPolicy
  OcrPolicy:
    Value: !Ref OcrPolicy
  MergePolicy:
    Value: !Ref MergePolicy
  RecoverPolicy:
    Value: !Ref RecoverPolicy
  ReprocessPolicy:
    Value: !Ref ReprocessPolicy
  DeliverPolicy:
    Value: !Ref DeliverPolicy
  ApiPolicy:
    Value: !Ref ApiPolicy
